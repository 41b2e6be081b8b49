"""Progress, drills and mock interviews."""
