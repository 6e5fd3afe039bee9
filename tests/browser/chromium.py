"""Starts a headless Chromium that has nothing to do but open local pages."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

# With no GPU, WebGL needs SwiftShader, which Chromium offers only when it is asked to.
FLAGS = ["--headless", "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find(program: str) -> str:
    path = shutil.which(program)
    if not path:
        raise SystemExit(f"{program} is missing: run 'make setup test-browser'")
    return path


def resize(driver: webdriver.Chrome, width: int = 1440, height: int = 900) -> None:
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                           {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})


def start(profile: str) -> webdriver.Chrome:
    """`profile` is a new, empty folder."""
    options = webdriver.ChromeOptions()
    options.binary_location = find("chromium")
    # Chromium will not start its sandbox as root.
    for flag in FLAGS + [f"--user-data-dir={profile}"] + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=Service(find("chromedriver")), options=options)
    resize(driver)
    return driver
