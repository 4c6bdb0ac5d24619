"""From a question on the law to its answer."""
