"""Later stages, which give the best hits new scores: by vectors, by a cross-encoder, or by a learned ranker."""
