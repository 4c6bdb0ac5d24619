"""The plan and the pipeline that carries it out."""
