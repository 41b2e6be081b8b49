"""Runs answers, compares them with the truth, and names what went wrong."""
