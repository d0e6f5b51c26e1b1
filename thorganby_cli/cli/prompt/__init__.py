"""The prompt of `log`. Only this package imports prompt_toolkit."""
