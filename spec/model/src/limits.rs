//! Every limit of the model. Each is far above real use.
