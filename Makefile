# Each target does all of its own set-up. With ROS sourced it is used; without, ROS's wheels are.
PYTHON ?= python3
VENV := $(CURDIR)/.venv
PIP := "$(VENV)/bin/pip" install --quiet
COLCON := colcon --log-base .colcon/log build --build-base .colcon/build --install-base .colcon/install
INPUTS := pyproject.toml requirements.txt $(wildcard packaging/*.* src/gait_msgs/*/*)
# Nothing in these goes by the wall clock, so they can share the machine.
WITHOUT_CLOCKS := $(addprefix tests/,gait_evaluation gait_follow gait_identifier gait_simulator \
  person_detector reid_tracker)
export PATH := $(VENV)/bin:$(PATH)

ifdef ROS_DISTRO
  VENV_OPTIONS := --system-site-packages
  # The distribution's compiled Python modules are built against its own NumPy.
  PINS := "numpy==$(shell $(PYTHON) -c 'import numpy; print(numpy.__version__.split(".")[0])').*"
  WITH_MESSAGES := . .colcon/install/setup.sh &&
  MESSAGES := colcon
else
  PINS := --constraint packaging/constraints.txt
  BUILD_WHEELS := --requirement packaging/ros-build-wheels.txt
  COLCON += --cmake-args --no-warn-unused-cli \
    "-DCMAKE_PROJECT_INCLUDE=$(CURDIR)/packaging/ros_wheels.cmake"
endif

.PHONY: setup demo test lint colcon clean

setup: .venv/.installed $(MESSAGES)

demo: setup
	$(WITH_MESSAGES) gait demo $${SOURCE:+"$$SOURCE"}

test: lint colcon
	$(WITH_MESSAGES) pytest -p xdist.plugin -n 2 --dist loadfile $(WITHOUT_CLOCKS)
	$(WITH_MESSAGES) pytest $(addprefix --ignore ,$(WITHOUT_CLOCKS))

lint: .venv/.installed-for-tests
	ruff check .
	ruff format --check .
	mypy
	lint-imports

colcon: $(if $(ROS_DISTRO),.venv/.installed,.venv/.installed-for-tests)
	$(COLCON)

clean:
	rm -rf .venv .colcon

# An older pip lets the system's packages into isolated builds, and an older packaging breaks setuptools.
.venv/.installed: $(INPUTS)
	$(PYTHON) -m venv $(VENV_OPTIONS) .venv
	$(PIP) "pip>=24" "packaging>=24"
	$(PIP) $(PINS) --editable .
	touch $@

# TrackEval asks for opencv-python, which cannot share an environment with its headless twin.
.venv/.installed-for-tests: .venv/.installed
	$(PIP) $(PINS) $(BUILD_WHEELS) --requirement packaging/test-tools.txt
	$(PIP) --no-deps trackeval==1.3.0
	touch $@
