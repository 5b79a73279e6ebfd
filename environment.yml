# pyproject.toml lists the same packages for pip; tests/test_packaging.py holds the two together.
name: tcsnb
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - spacy-model-en_core_web_sm
  - accelerate>=1.10
  - aiohttp>=3.10
  - filelock>=3.15
  - fsspec>=2024.6
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbconvert-core>=7.16
  - nltk>=3.9
  - numpy>=2
  - pandas>=2.2
  - papermill>=2.6
  - peft>=0.18
  - pillow>=10
  - pooch>=1.8
  - pyarrow>=17
  - pydantic>=2.8
  - pytorch>=2.6
  - pyyaml>=6
  - rich>=13.9
  - scikit-learn>=1.6
  - seaborn-base>=0.13
  - spacy>=3.8
  - submitit>=1.5.2
  - transformers>=5.10
  - typer>=0.15
  - umap-learn>=0.5.7
  # For development
  - hatchling>=1.25
  - hypothesis>=6.100
  - mypy>=1.13
  - psutil>=6
  - pytest>=8
  - pytest-xdist>=3.6
  - ruff>=0.8
  - pip:
      - captum>=0.8
      - playwright>=1.48  # for development
