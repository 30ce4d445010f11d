"""The statistical stages in order: for one model, and for a study's main and extra analyses."""
