"""Cameras: the protocol, a Raspberry Pi camera and a USB webcam."""
