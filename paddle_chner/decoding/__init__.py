"""From a model's scores to entities. Nothing here imports Paddle."""
