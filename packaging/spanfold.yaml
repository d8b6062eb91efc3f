# The keys are the flags of `spanfold serve`. After a change: systemctl restart spanfold
data: /var/lib/spanfold/data
retention: 30d
max-memory: 2GiB

# To listen beyond loopback, put SPANFOLD_ADMIN_TOKEN=... into /etc/spanfold/environment, with mode 600,
# and name a `tls-cert` and a `tls-key` here.
listen: 127.0.0.1:4318
grpc-listen: 127.0.0.1:4317
