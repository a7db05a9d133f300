"""Speed and memory, as ratios that are measured in one run. docs/performance.md has the method."""
