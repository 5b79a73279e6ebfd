"""Plans, their execution through papermill, and reports. Nothing here knows about language."""
