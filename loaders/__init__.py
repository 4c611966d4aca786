"""Corpora, wordnets and other people's models in, as tables; context counting."""
