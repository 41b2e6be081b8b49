"""Draws verdicts, pictures and sheets."""
