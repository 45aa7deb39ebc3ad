"""Defines what a question is and the rules for changing one. Nothing here touches a file or the screen."""
