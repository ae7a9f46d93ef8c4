"""Figures, tables and computed prose."""
