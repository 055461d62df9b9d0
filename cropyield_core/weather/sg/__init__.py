"""SG: a GRU and an SVR, averaged. Only `training.py` needs torch and scikit-learn."""
