"""Files that lie elsewhere: in object stores, and on web, FTP and SFTP servers."""
