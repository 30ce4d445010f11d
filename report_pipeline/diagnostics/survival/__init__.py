"""Measurements of a Cox model, each one Newton step from its fit."""
