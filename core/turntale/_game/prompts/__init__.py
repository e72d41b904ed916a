"""Typed questions. One definition validates, describes and samples its answer."""
