"""The benchmark suite: datasets, studies, measurement, reports and the command line."""
