"""Turns results into Markdown tables and a chart."""
