"""Settings come from the environment; docs/deployment.md lists them."""

import sys
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF

from curator.secret import stored_secret

django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_installed = (PACKAGE_DIR / "templates").is_dir()
BASE_DIR = PACKAGE_DIR if _installed else PACKAGE_DIR.parent
_default_data_dir = "~/.local/share/cid-curator" if _installed else BASE_DIR / "data"
DATA_DIR = Path(env.str("CURATOR_DATA_DIR", "") or _default_data_dir).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

# Address and secret

DEBUG = env.bool("CURATOR_DEBUG", False)
SECRET_KEY = env.str("CURATOR_SECRET_KEY", "") or stored_secret(DATA_DIR / "secret-key")
PORT = int(env.str("PORT", "") or 8000)
SITE_URL = env.str("CURATOR_URL", "").rstrip("/") or f"http://127.0.0.1:{PORT}"
if urlsplit(SITE_URL).scheme not in ("http", "https") or urlsplit(SITE_URL).path:
    sys.exit(f"CURATOR_URL is {SITE_URL}. Give a scheme and a host alone, as in https://curator.example.org.")
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname or "", "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
BEHIND_TLS = SITE_URL.startswith("https://")
if BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Django

INSTALLED_APPS = [
    "curator.accounts",
    "curator.jobs",
    "curator.knowledge",
    "curator.corpus",
    "curator.extraction",
    "curator.review",
    "curator.exports",
    "curator.web",
    "curator.api",
    "curator.operations",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "csp",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "curator.uploads.limit_uploads",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "curator.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "curator.web.templatetags.ui",
                "django.contrib.humanize.templatetags.humanize",
                "template_partials.templatetags.partials",
            ],
        },
    }
]
TIME_ZONE = env.str("CURATOR_TIME_ZONE", "UTC")
USE_I18N = False
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "curator": {"level": "INFO"}},
}

# Database and files

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database_url = env.str("DATABASE_URL", "")
_database: dict[str, Any] = (
    env.db_url_config(_database_url)
    if _database_url
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "curator.sqlite3"}
)
if _database["ENGINE"] == "django.db.backends.sqlite3":
    # Readers never wait in WAL mode, and an immediate transaction queues for the write lock
    # where a deferred one would fail on upgrading to it.
    _database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
    # Threads share an in-memory test database without waiting for its locks, so tests use a file too.
    _database["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
else:
    # PostgreSQL's compiler takes longer over a page's query than running it does.
    _database.setdefault("OPTIONS", {}).setdefault("options", "-c jit=off")
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

MEDIA_ROOT = DATA_DIR / "files"
MAX_REQUEST_BYTES = env.int("CURATOR_MAX_UPLOAD_MB", 2048) * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20  # Of anything but files: forms, and JSON articles.
DATA_UPLOAD_MAX_NUMBER_FILES = 500
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
STATIC_ROOT = DATA_DIR / "static"
STATIC_ROOT.mkdir(exist_ok=True)
# `serve` collects and compresses the static files. Until it has, they are served from where they lie.
WHITENOISE_USE_FINDERS = DEBUG or not any(STATIC_ROOT.iterdir())
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"},
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "collections"
LOGOUT_REDIRECT_URL = "login"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["curator.api.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "curator.api.parsing.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "curator.api.negotiation.IgnoreAccept",
    "DEFAULT_SCHEMA_CLASS": "curator.api.schema.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["curator.api.throttles.RequestThrottle"],
    "DEFAULT_THROTTLE_RATES": {
        "requests": env.str("CURATOR_API_RATE", "500/second"),
        "heavy": env.str("CURATOR_API_HEAVY_RATE", "300/minute"),
        "pubmed": "30/minute",
    },
    "EXCEPTION_HANDLER": "curator.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "CID Curator API",
    "DESCRIPTION": "Import articles, follow jobs, read predictions, decide and export.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # Choices stay inline, where a reader looks for them.
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}

# Workers

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or f"sqla+sqlite:///{DATA_DIR / 'broker.sqlite3'}"
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
JOB_LEASE_SECONDS = env.int("JOB_LEASE_SECONDS", 30)
JOB_CHUNK_ARTICLES = env.int("JOB_CHUNK_ARTICLES", 50)
MODEL_DEVICE = env.str("CURATOR_DEVICE", "") or None
MODEL_DIR = env.str("CURATOR_MODEL_DIR", "") or None

# The only hosts that the site ever fetches from

CTD_BASE_URL = env.str("CTD_BASE_URL", "https://ctdbase.org/reports")
MESH_BASE_URL = env.str("MESH_BASE_URL", "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh")
MESH_YEAR = env.int("MESH_YEAR", 2026)
PUBTATOR_URL = env.str("PUBTATOR_URL", "https://www.ncbi.nlm.nih.gov/research/pubtator3-api")
EUTILS_URL = env.str("EUTILS_URL", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils")
NCBI_EMAIL = env.str("NCBI_EMAIL", "")
NCBI_API_KEY = env.str("NCBI_API_KEY", "")
