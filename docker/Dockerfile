# From the repository's root: docker build -f docker/Dockerfile --target cpu (or cuda) -t gait .
FROM ros:jazzy-ros-base AS workspace
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
# The ROS image's own archive decides the version.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv --system-site-packages /opt/venv
ENV PATH=/opt/venv/bin:/ws/install/gait_tools/lib/gait_tools:$PATH
WORKDIR /ws
COPY requirements.txt src/gait/
RUN pip install --no-cache-dir -r src/gait/requirements.txt "numpy==1.26.*"
COPY src src/gait/src
COPY launch src/gait/launch
RUN . /opt/ros/jazzy/setup.bash && colcon build && rm -rf build log
COPY --chmod=755 docker/entrypoint.sh /entrypoint.sh
ENTRYPOINT ["/entrypoint.sh"]
CMD ["ros2", "launch", "gait_bringup", "robot.launch.py"]
STOPSIGNAL SIGINT

FROM workspace AS cuda
# The extras bring CUDA and cuDNN as wheels; the host gives only the driver.
RUN pip uninstall -y onnxruntime \
    && pip install --no-cache-dir "onnxruntime-gpu[cuda,cudnn]==1.23.*" "numpy==1.26.*"
USER 1000

FROM workspace AS cpu
USER 1000
