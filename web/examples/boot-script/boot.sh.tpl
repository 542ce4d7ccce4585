#!/bin/sh
set -eu

echo "ECS_CLUSTER=${cluster}" >>/etc/ecs/ecs.config
echo "ECS_LOGLEVEL=debug" >>/etc/ecs/ecs.config

systemctl restart ecs
