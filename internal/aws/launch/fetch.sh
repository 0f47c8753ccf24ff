set -o errexit -o nounset -o pipefail
umask 077
target=/etc/secret-userdata.txt

# A boothook runs on every boot.
if [ -e "$target" ]; then exit 0; fi

vault() { aws --region "$region" ${endpoint:+--endpoint-url "$endpoint"} --output text "$@"; }
if [ "$service" = ssm ]; then
  fetch() { vault ssm get-parameter --with-decryption --query Parameter.Value --name "$prefix/$1"; }
  discard() { vault ssm delete-parameter --name "$prefix/$1"; }
else
  fetch() { vault secretsmanager get-secret-value --query SecretBinary --secret-id "$prefix-$1"; }
  discard() { vault secretsmanager delete-secret --force-delete-without-recovery --secret-id "$prefix-$1"; }
fi

# The instance's role and its network may take a while to work.
patiently() {
  for _ in 1 2 3 4 5 6 7 8 9; do
    if "$@"; then return; fi
    sleep 10
  done
  "$@"
}

: >"$target.gz"
for ((piece = 0; piece < count; piece++)); do
  encoded=$(patiently fetch "$piece")
  base64 -d <<<"$encoded" >>"$target.gz"
done
gunzip <"$target.gz" >"$target.part"
mv "$target.part" "$target"
rm "$target.gz"

# The controller deletes what stays, once the node has joined.
for ((piece = 0; piece < count; piece++)); do
  discard "$piece" >/dev/null || echo "could not delete piece $piece of the bootstrap data" >&2
done

systemctl restart cloud-init
