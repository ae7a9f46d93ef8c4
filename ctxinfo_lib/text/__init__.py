"""Sentences, words, and finding and hiding a target word."""
