"""An instant OpenAI-compatible model for tests and benchmarks. It proves plumbing and sizes, never quality."""
