"""The conversation: a state machine around a language model, behind an approval gate."""
