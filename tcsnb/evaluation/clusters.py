"""How well labels separate among vectors, and the vectors laid flat for a picture."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score
from sklearn.neighbors import KNeighborsClassifier

from tcsnb.errors import UserError, suggest

Projection = Literal["t-SNE", "UMAP", "PCA"]
NEIGHBOURS = 5
_PCA_WIDTH = 50


class Separation(NamedTuple):
    silhouette: float  # from -1 to 1; at 0, other labels lie as near as an event's own
    neighbour_accuracy: float  # the share of events that their nearest others label rightly


def separation(vectors: np.ndarray, labels: Sequence[str]) -> Separation:
    """By cosine distance in the full space, as a projection can invent clusters or hide them."""
    if len({*labels}) < 2 or len(labels) <= max(NEIGHBOURS, len({*labels})):
        raise UserError(
            f"Found {len(labels)} events of {len({*labels})} labels. It takes two labels, and more "
            f"than {NEIGHBOURS} events."
        )
    voters = KNeighborsClassifier(NEIGHBOURS, weights="distance", metric="cosine")
    guesses = voters.fit(vectors, np.array(labels)).predict(
        None
    )  # None: no event is its own neighbour
    silhouette = silhouette_score(vectors, labels, metric="cosine")
    return Separation(float(silhouette), float(np.mean(guesses == np.array(labels))))


def project(vectors: np.ndarray, method: Projection, seed: int) -> np.ndarray:
    """(events, 2). t-SNE and UMAP start from the first 50 principal components."""
    reduced = PCA(min(_PCA_WIDTH, *vectors.shape), random_state=seed).fit_transform(vectors)
    if method == "PCA":
        return reduced[:, :2]
    nearby = max(2, (len(vectors) - 1) // 3)
    if method == "t-SNE":
        return TSNE(perplexity=min(30, nearby), random_state=seed).fit_transform(reduced)
    if method != "UMAP":
        raise UserError(
            f"There is no projection {method!r}.{suggest(method, get_args(Projection))}"
        )
    from umap import UMAP  # takes seconds to import

    return UMAP(n_neighbors=min(15, nearby), random_state=seed, n_jobs=1).fit_transform(reduced)
