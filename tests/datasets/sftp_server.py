"""An SFTP server on loopback that lists one folder, and notes the passwords that it is told."""

import os
import socket
import threading
from contextlib import suppress

import paramiko
from paramiko import SFTPAttributes, SFTPServer

new_key = paramiko.ECDSAKey.generate


class _Files(paramiko.SFTPServerInterface):
    def __init__(self, server):
        self._folder = server.folder

    def stat(self, path):
        try:
            return SFTPAttributes.from_stat(os.stat(f"{self._folder}/{path}"))
        except OSError as error:
            return SFTPServer.convert_errno(error.errno)

    def list_folder(self, path):
        try:
            entries = list(os.scandir(f"{self._folder}/{path}"))
        except OSError as error:
            return SFTPServer.convert_errno(error.errno)
        return [SFTPAttributes.from_stat(os.lstat(each), each.name) for each in entries]


class SftpServer(paramiko.ServerInterface):
    def __init__(self, folder):
        self.folder, self.passwords = folder, []
        self._key = new_key()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._serve, daemon=True).start()

    def known_as(self, key=None):
        """Its line in `known_hosts`."""
        key = key or self._key
        return f"[127.0.0.1]:{self.port} {key.get_name()} {key.get_base64()}\n"

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def check_auth_password(self, username, password):
        self.passwords.append(password)
        return paramiko.AUTH_SUCCESSFUL

    def check_channel_request(self, kind, chanid):
        return paramiko.OPEN_SUCCEEDED

    def _serve(self):
        with suppress(OSError):
            while True:
                transport = paramiko.Transport(self._listener.accept()[0])
                transport.add_server_key(self._key)
                transport.set_subsystem_handler("sftp", SFTPServer, _Files)
                transport.start_server(threading.Event(), self)
