"""The model of Oracle Database 19c."""
