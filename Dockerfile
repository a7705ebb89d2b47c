FROM python:3.15-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --uid 10001 --create-home funcarena \
    && install -d -o funcarena -m 700 /data

USER funcarena
ENV FUNCARENA_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
# Commands that write a file, such as `funcarena backup site.zip`, need a folder that this user owns.
WORKDIR /data
EXPOSE 8000
CMD ["funcarena", "serve", "--host", "0.0.0.0"]
