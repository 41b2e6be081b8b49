"""The catalogue, the stubs and the workspaces."""
