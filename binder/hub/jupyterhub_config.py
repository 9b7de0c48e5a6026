"""JupyterHub for one class on one machine. `install` copies this into the Hub's folder."""

import pwd
import sys
from pathlib import Path
from urllib.parse import urlencode

c = get_config()  # noqa: F821

HUB = Path(__file__).resolve().parent
INSTRUCTOR = (HUB / "instructor.txt").read_text().strip()
MATERIAL = (HUB / "material.txt").read_text().strip()
IDLE_SECONDS = 3600

# Passwords pass through here, so it listens on this machine only: put HTTPS in front of it.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.JupyterHub.db_url = f"sqlite:///{HUB}/state/jupyterhub.sqlite"
c.JupyterHub.cookie_secret_file = f"{HUB}/state/cookie_secret"
c.ConfigurableHTTPProxy.pid_file = f"{HUB}/state/proxy.pid"
c.ConfigurableHTTPProxy.command = [f"{HUB}/proxy/node_modules/.bin/configurable-http-proxy"]

# People log in with their accounts on this machine. Students are the group named like the folder.
c.PAMAuthenticator.allowed_groups = {HUB.name}
c.Authenticator.allowed_users = {INSTRUCTOR}
c.Authenticator.allow_existing_users = False
c.Authenticator.admin_users = {INSTRUCTOR}

c.Spawner.cmd = ["bash", f"{HUB}/start-server"]
c.Spawner.environment = {
    "JUPYTER_CONFIG_PATH": f"{HUB}/jupyter",
    "OPENBLAS_NUM_THREADS": "1",
    "PATH": f"{HUB}/env/bin:/usr/local/bin:/usr/bin:/bin",
}
# A whole class logs in within the same minute.
c.Spawner.http_timeout = 180

# At each log-in, nbgitpuller merges the latest lectures into the student's own copy.
c.Spawner.default_url = "/git-pull?" + urlencode(
    {
        "repo": MATERIAL,
        "targetPath": "least-squares",
        "urlpath": "lab/tree/least-squares/notebooks/00_start_here.ipynb",
    }
)


def prepare(spawner):
    """Close the user's home to classmates, and give the instructor a terminal."""
    Path(pwd.getpwnam(spawner.user.name).pw_dir).chmod(0o700)
    if spawner.user.name == INSTRUCTOR:
        spawner.args = ["--ServerApp.terminals_enabled=True"]


c.Spawner.pre_spawn_hook = prepare

# An idle server gives its memory back. The student's files stay.
c.JupyterHub.services = [
    {
        "name": "idle-culler",
        "command": [sys.executable, "-m", "jupyterhub_idle_culler", f"--timeout={IDLE_SECONDS}"],
    }
]
c.JupyterHub.load_roles = [
    {
        "name": "idle-culler",
        "services": ["idle-culler"],
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
    }
]
