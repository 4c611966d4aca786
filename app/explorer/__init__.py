"""The explorer: a store as web pages and a JSON API. It needs the `explorer` extra."""
