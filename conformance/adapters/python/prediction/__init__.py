"""Send cadence, the client and its predictors, with a module for each chapter."""
