"""Widgets. They only wire controls to functions that also work alone."""
