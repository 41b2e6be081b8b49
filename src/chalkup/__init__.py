"""Derive it, then code it."""
