"""The default ranker: network and pathway scores, combined by a small fitted neural network."""
