"""Your answers. Run `chalkup` to see what to do next."""
