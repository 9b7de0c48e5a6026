"""The lesson pages, under the name that two tests still use."""

from .lesson_page.page import lesson_pages as offline_pages

__all__ = ["offline_pages"]
