"""What Sitr keeps under SITR_HOME."""
