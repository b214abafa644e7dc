"""Time rules and the menu, and the buttons, displays and buzzer that they use."""
