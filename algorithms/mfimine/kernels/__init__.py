"""Compiled parts that miners share."""
