"""From a study to stored results. Workers import this package, so it imports nothing itself."""
