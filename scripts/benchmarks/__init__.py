"""The benchmarks behind scripts/bench. Each module measures one job."""
