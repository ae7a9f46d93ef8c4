"""Encoders and the models that predict informativeness."""
