import os
import secrets

SECRET_KEY = secrets.token_hex()
ALLOWED_HOSTS = ["*"]  # It listens on loopback only, and the tests reach it through a proxy.
ROOT_URLCONF = "bookshop.api"
TIME_ZONE, USE_TZ = "UTC", True

DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "bookshop.db", "OPTIONS": {"timeout": 60}}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
# Basic authentication hashes the password for every request, and the default hash is slow on purpose.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

INSTALLED_APPS = [
    "bookshop",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "drf_spectacular",
    "rest_framework",
    "rest_framework.authtoken",
]
MIDDLEWARE = [
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]

# The first of them decides whether a stranger gets 401 or 403.
ways = {"token": ["Token", "Basic", "Session"], "session": ["Session", "Basic"]}[os.environ["BOOKSHOP_SIGN_IN"]]
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [f"rest_framework.authentication.{way}Authentication" for way in ways],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "PAGE_SIZE": 5,
}
SPECTACULAR_SETTINGS = {"TITLE": "Bookshop", "VERSION": "1"}
