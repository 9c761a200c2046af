"""Signing keys as files hold them."""

from cryptography.hazmat.primitives import serialization

PEM = serialization.Encoding.PEM


def private_pem(key, form=serialization.PrivateFormat.PKCS8):
    return key.private_bytes(PEM, form, serialization.NoEncryption())


def public_pem(key):
    return key.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
